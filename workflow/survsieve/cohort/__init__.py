"""From a study's tables to a data set that methods can use."""
