"""The window. Features plug into `shell.Shell`; `app.run` starts it."""
