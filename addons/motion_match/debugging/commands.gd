extends RefCounted
## Carries out what a panel asks of a MotionDebugger, for the overlay and the editor's tab alike.


## Returns what to tell the user, or "".
static func run(debugger: Node, command: String, value: Variant) -> String:
	match command:
		"save":
			var path: String = debugger.save_recording(value)
			return "Saved " + path if path else "Nothing was saved. The log says why."
		"resume":
			debugger.resume()
		"scrub", "step", "step_switches":
			debugger.call(command, value)
		"show_lines", "show_panel":
			debugger.set(command, value)
	return ""
