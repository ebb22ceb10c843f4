## Describes the add-on's classes as the engine has them, one promise to a line.


func describe() -> Array[String]:
	var lines: Array[String] = []
	for kind: String in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(kind) == ClassDB.API_EXTENSION and _is_exposed(kind):
			lines.append("%s extends %s" % [kind, ClassDB.get_parent_class(kind)])
			for member in _members(kind):
				lines.append("%s.%s" % [kind, member])
	return lines


## Scripts cannot name an internal class.
func _is_exposed(kind: String) -> bool:
	var script := GDScript.new()
	script.source_code = "var thing: %s" % kind
	Engine.print_error_messages = false
	var compiled := script.reload() == OK
	Engine.print_error_messages = true
	return compiled


func _members(kind: String) -> Array[String]:
	var members: Array[String] = []
	var accessors: Array[StringName] = []
	for property in ClassDB.class_get_property_list(kind, true):
		if property.usage & PROPERTY_USAGE_GROUP:
			continue
		accessors.append(ClassDB.class_get_property_getter(kind, property.name))
		accessors.append(ClassDB.class_get_property_setter(kind, property.name))
		var default: Variant = ClassDB.class_get_property_default_value(kind, property.name)
		var given := "" if default == null else " = " + _text(default)
		members.append("%s: %s%s" % [property.name, _type(property), given])
	for method in ClassDB.class_get_method_list(kind, true):
		if method.name not in accessors:
			members.append("%s -> %s" % [_call(method), _type(method["return"])])
	for emitted in ClassDB.class_get_signal_list(kind, true):
		members.append("%s is a signal" % _call(emitted))
	for constant in ClassDB.class_get_integer_constant_list(kind, true):
		members.append("%s = %d" % [constant, ClassDB.class_get_integer_constant(kind, constant)])
	return members


func _call(method: Dictionary) -> String:
	var arguments := PackedStringArray()
	for index: int in method.args.size():
		var text := "%s: %s" % [method.args[index].name, _type(method.args[index])]
		var default: int = index - method.args.size() + method.default_args.size()
		if default >= 0:
			text += " = " + _text(method.default_args[default])
		arguments.append(text)
	return "%s(%s)" % [method.name, ", ".join(arguments)]


func _type(about: Dictionary) -> String:
	if about["class_name"]:
		return about["class_name"]
	if about.type == TYPE_NIL:
		return "Variant" if about.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return type_string(about.type)


## A float that C holds has only so many digits.
func _text(value: Variant) -> String:
	return String.num(value, 5) if value is float else var_to_str(value).replace("\n", "")
