MATCH (build:Build {id: $build}) SET build.files = $files
