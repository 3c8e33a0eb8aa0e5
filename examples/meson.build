example_programs = []
