mod calls;
mod histories;
mod properties;
mod reports;
mod task;
