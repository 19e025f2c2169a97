"""Runs as scenes for the stage, Plotly figures, tables and sentences. No Streamlit here."""
