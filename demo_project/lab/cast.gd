extends RefCounted
## The characters in res://characters. Each is a model, NAME.glb, and its database, NAME.mmdb.

const FOLDER := "res://characters"
const FIRST := "mannequin"

## Metres a second. The KayKit characters take short steps.
const WALK_SPEEDS: Dictionary[String, float] = {
	"knight": 0.9, "knight_hands": 0.9, "barbarian": 1.0
}
## As in each character's profile.
const SCALES: Dictionary[String, float] = {"barbarian": 1.15}


static func baked() -> PackedStringArray:
	var names := PackedStringArray()
	if not DirAccess.dir_exists_absolute(FOLDER):
		return names
	for file in DirAccess.get_files_at(FOLDER):
		var character := file.get_basename()
		if file.get_extension() == "mmdb" and ResourceLoader.exists(model_path(character)):
			names.insert(0 if character == FIRST else names.size(), character)
	return names


static func model_path(character: String) -> String:
	return FOLDER.path_join(character + ".glb")


static func database_path(character: String) -> String:
	return FOLDER.path_join(character + ".mmdb")
