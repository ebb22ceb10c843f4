"""What connects a MotionMatcherNode to its scene, and what crowds and readers share with it."""
