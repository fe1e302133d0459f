"""Files as users and archives save them."""
