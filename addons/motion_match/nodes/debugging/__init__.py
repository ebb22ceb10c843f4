"""The parts of MotionDebugger. What it draws is in GDScript, in the add-on's `debugging` folder."""
