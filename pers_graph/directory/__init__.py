"""Every place's name, city, categories, hours and attributes, indexed in memory for searches and filters."""
