//! Models as Settings names them, and as the host selects them.

use serde::{Deserialize, Serialize};
use tiller_text::typed::fold;

/// A model as configured. Without a provider, any that offers the model serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModeModel {
    pub provider: Option<String>,
    pub model: String,
    pub reasoning_effort: Option<String>,
}

/// A model as the host selects it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModeRoute {
    pub provider: String,
    pub model: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<String>,
}

impl ModeModel {
    pub(crate) fn names(&self, route: &ModeRoute) -> bool {
        fold(&self.model) == fold(&route.model)
            && self.provider.as_ref().is_none_or(|provider| fold(provider) == fold(&route.provider))
    }

    /// A model that nobody lists is still tried, because listings are advisory and the host says best
    /// what is wrong with it.
    pub(crate) fn locate(&self, offered: &[ModeRoute], current: &ModeRoute) -> ModeRoute {
        let listed = offered
            .iter()
            .filter(|route| self.names(route))
            .min_by_key(|route| (route.provider != current.provider, route.model != self.model));
        let (provider, model) = match listed {
            Some(route) => (&route.provider, &route.model),
            None => (self.provider.as_ref().unwrap_or(&current.provider), &self.model),
        };
        ModeRoute {
            provider: provider.clone(),
            model: model.clone(),
            reasoning_effort: self.reasoning_effort.clone(),
        }
    }
}

impl ModeRoute {
    pub(crate) fn is_same_model(&self, other: &Self) -> bool {
        self.provider == other.provider && self.model == other.model
    }

    /// With each effort in turn, and last with none, which every model accepts.
    pub(crate) fn at_efforts(&self, efforts: &[&Option<String>]) -> Vec<Self> {
        let efforts = efforts.iter().copied().filter(|effort| effort.is_some()).chain([&None]);
        let mut routes: Vec<_> =
            efforts.map(|effort| Self { reasoning_effort: effort.clone(), ..self.clone() }).collect();
        routes.dedup();
        routes
    }
}
