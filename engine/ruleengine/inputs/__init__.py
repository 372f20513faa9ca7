"""What rules ask for: outlines, routes and labels, each on a spatial index."""
