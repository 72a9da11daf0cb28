"""The frame that features plug into, and what they share. Engines import parts of it, so this file loads no Qt."""
