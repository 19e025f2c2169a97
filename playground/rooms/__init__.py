"""A live class: what the teacher has set, what the students have answered, and its tallies."""
