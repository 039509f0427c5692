// The defaults are for a build of model format 1, whose only setting was `linking`.
MATCH (marker:PERS)
MATCH (build:Build {id: coalesce($id, marker.build)})
RETURN build.id AS id, coalesce(build.model_format, 1) AS model_format, build.files AS files, build.aspects AS aspects,
  coalesce(build.settings, '{}') AS settings,
  coalesce(build.overrides, CASE build.linking WHEN 'paper' THEN '{"aspects": {"linking": "paper"}}' ELSE '{}' END)
    AS overrides,
  build.reader AS reader, build.trained_on AS trained_on,
  coalesce(build.unloads, 0) AS unloads, coalesce(build.turnover, 0) AS turnover
