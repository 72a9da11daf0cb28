"""The user's corrections. Evidence is never changed: a journal, anchored to that evidence, is replayed over it."""
