extends RefCounted
## What follows `--` on the command line. In a browser, `?scene=crowd` stands for `--scene=crowd`.


static func given() -> PackedStringArray:
	var arguments := OS.get_cmdline_user_args()
	if OS.has_feature("web"):
		var query: String = JavaScriptBridge.get_interface("location").search
		for part in query.trim_prefix("?").split("&", false):
			arguments.append("--" + part.uri_decode())
	return arguments
