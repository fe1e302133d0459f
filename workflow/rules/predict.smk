# Risk models.
