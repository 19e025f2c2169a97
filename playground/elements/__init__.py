"""What views and controls are made of. They describe; app/render.py alone puts them on the page."""
