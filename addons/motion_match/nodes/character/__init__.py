"""What connects a MotionMatcherNode to its scene. None of it runs in a steady frame."""
