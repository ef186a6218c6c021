add_subdirectory(content)
