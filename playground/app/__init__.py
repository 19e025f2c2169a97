"""The page. This is the only package that uses Streamlit."""
