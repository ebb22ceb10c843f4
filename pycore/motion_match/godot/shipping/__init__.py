"""What leaves this machine: the runtime of an exported game, and the self-contained add-on."""
