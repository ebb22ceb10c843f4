@tool
## Writes the licences of Godot and of what is in it, for an export.


## They follow `ours`. Returns what went wrong, if anything did.
static func write(path: String, ours: String) -> String:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file and file.store_string(ours + _of_godot()):
		return ""
	return "%s: cannot write it. Check the folder and the free space." % path


static func _of_godot() -> String:
	var lines := PackedStringArray(["==== Godot Engine ====\n", Engine.get_license_text()])
	lines.append("==== Software in Godot Engine ====\n")
	for component in Engine.get_copyright_info():
		lines.append(component.name)
		for part: Dictionary in component.parts:
			for holder: String in part.copyright:
				lines.append("  Copyright " + holder)
			lines.append("  License: " + part.license)
	var texts := Engine.get_license_info()
	for name: String in texts:
		lines.append("\n---- %s ----\n\n%s" % [name, texts[name]])
	return "\n".join(lines)
