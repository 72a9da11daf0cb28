"""What the documents say of one entity, and when things happened. All of it is read through the gate."""
