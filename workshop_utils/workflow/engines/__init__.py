"""The estimators and compiled loops behind `train` and `gap_statistic`."""
