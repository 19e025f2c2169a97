"""One visitor: their state, undo, address and events. It knows nothing of Streamlit."""
