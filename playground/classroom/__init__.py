"""Homework: setting it, each student's own sample, handing in, and marking."""
