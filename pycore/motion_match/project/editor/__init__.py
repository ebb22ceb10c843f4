"""The slow jobs that the editor plugin runs in a process of their own. See docs/editor.md."""
