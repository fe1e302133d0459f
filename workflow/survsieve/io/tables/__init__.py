"""Users' tables, as they save them."""
