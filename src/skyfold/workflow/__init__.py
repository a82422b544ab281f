"""Config, input layouts, planning, the stages of the workflow and the command."""
