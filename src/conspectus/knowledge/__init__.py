"""What is known beyond the documents: thesauri, senses and the sentence model."""
