"""GEO's series and platform files."""
