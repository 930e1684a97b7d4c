"""What all methods share: assignment, labels, subtopics and the ontology."""
