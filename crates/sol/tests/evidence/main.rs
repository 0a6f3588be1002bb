mod calls;
mod histories;
mod newer_host;
mod properties;
mod reports;
mod task;
