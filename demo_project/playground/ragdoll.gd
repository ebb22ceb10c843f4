extends PhysicalBoneSimulator3D
## A plain ragdoll for the mannequin: a capsule from each of these bones to the next.

const LIMBS := {
	"UpperArm": "LowerArm", "LowerArm": "Hand", "UpperLeg": "LowerLeg", "LowerLeg": "Foot"
}


func _ready() -> void:
	_add_part("Hips", "Head", 0.13)
	for side: String in ["Left", "Right"]:
		for limb: String in LIMBS:
			_add_part(side + limb, side + LIMBS[limb], 0.06)


func fall(push: Vector3) -> void:
	physical_bones_start_simulation()
	(get_child(0) as PhysicalBone3D).apply_impulse(push * 10, Vector3.UP * 0.3)


func _add_part(bone: String, toward: String, radius: float) -> void:
	var skeleton := get_skeleton()
	var rest := skeleton.get_bone_global_rest(skeleton.find_bone(bone))
	var end := rest.inverse() * skeleton.get_bone_global_rest(skeleton.find_bone(toward)).origin
	var capsule := CapsuleShape3D.new()
	capsule.radius = radius
	capsule.height = end.length() + radius
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.quaternion = Quaternion(Vector3.UP, end.normalized())
	var part := PhysicalBone3D.new()
	part.add_child(collider)
	part.collision_layer = 0
	part.mass = 20.0 if bone == "Hips" else 4.0
	part.angular_damp = 4.0
	part.body_offset = Transform3D(Basis(), end / 2)
	part.joint_offset = Transform3D(Quaternion(Vector3.RIGHT, end.normalized()), -end / 2)
	part.joint_type = part.JOINT_TYPE_NONE if bone == "Hips" else part.JOINT_TYPE_CONE
	part.set("bone_name", bone)
	add_child(part)
