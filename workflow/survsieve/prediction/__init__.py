"""The risk model, its panel and its file."""
