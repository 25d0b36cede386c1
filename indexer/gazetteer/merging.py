"""Finds the rows that are one place, and points them at the row to be shown."""

from indexer.gazetteer import aliases, kinds, records
from search import database

# Rows are paired only within neighbouring bands of latitude, or thousands of Haugen would make millions of pairs.
_ROWS = """
CREATE TEMPORARY TABLE ranked AS
SELECT place.id, dataset, rank, lat, lon, geonames_id, farm_number, municipality, kind,
       coalesce(family, kind) AS family, coalesce(radius, 1) AS radius, kind IN ('farm', 'holding') AS is_farm,
       CASE WHEN radius > 15 OR family = 'region' THEN 0 ELSE floor(lat * 2.4)::int END AS band,
       row_number() OVER (ORDER BY rank, kind IN ('municipality', 'holding'), population DESC, place.id) AS turn
FROM search_place place JOIN search_dataset ON search_dataset.name = dataset
LEFT JOIN unnest(%s::text[], %s::text[], %s::float8[]) AS kinds (kind, family, radius) USING (kind)
WHERE digest IS NOT NULL
"""
_KM = f"{kinds.KM_A_DEGREE} * sqrt((one.lat - first.lat) ^ 2 + ((one.lon - first.lon) * cosd(one.lat)) ^ 2)"
_PAIRS = f"""
CREATE TEMPORARY TABLE pairs AS
WITH named AS (
    SELECT ranked.*, sound FROM ranked JOIN search_placename ON place_id = ranked.id WHERE trust >= {aliases.VOUCHED}
), near AS (
    SELECT named.*, band + step AS near_band FROM named, generate_series(-1, 1) step
), same AS (
    SELECT one.id, first.id AS first_id, first.turn FROM near one
    JOIN named first ON first.sound = one.sound AND first.band = one.near_band AND first.family = one.family
    WHERE first.turn < one.turn AND NOT (one.rank = {records.OWN.rank} AND one.is_farm) AND {_KM} < CASE
        WHEN one.is_farm OR first.is_farm THEN 1.5
        WHEN one.kind = 'municipality' AND first.kind IN ('town', 'city') THEN 45
        WHEN one.kind = 'municipality' AND one.municipality = first.municipality THEN 36
        WHEN one.dataset = first.dataset AND one.kind <> 'municipality' AND one.radius < 50 THEN 2.5
        ELSE 2 * greatest(one.radius, first.radius) + 1
    END + CASE WHEN one.rank = {records.MAP_LABELS.rank} THEN 5 ELSE 0 END
    UNION ALL
    SELECT one.id, first.id, first.turn FROM ranked one JOIN ranked first USING (geonames_id, family)
    WHERE first.turn < one.turn AND {_KM} < 10 + 3 * greatest(one.radius, first.radius)
)
SELECT DISTINCT ON (id) id, first_id FROM same ORDER BY id, turn
"""
_SHORTEN_CHAINS = "UPDATE pairs SET first_id = next.first_id FROM pairs next WHERE next.id = pairs.first_id RETURNING 1"
_APPLY = """
UPDATE search_place SET same_as_id = first_id FROM search_place old LEFT JOIN pairs USING (id)
WHERE search_place.id = old.id AND old.same_as_id IS DISTINCT FROM first_id
"""


def merge() -> None:
    database.rows(_ROWS, [list(column) for column in zip(*kinds.table(), strict=True)])
    database.rows("ANALYZE ranked")
    database.rows(_PAIRS)
    database.rows("ANALYZE pairs")
    while database.rows(_SHORTEN_CHAINS):
        pass
    database.rows(_APPLY)
    database.rows("DROP TABLE ranked, pairs")
