// Numbers and paths as text. The page is in English, so its numbers are too.

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/** @param {number} count */
function formatCount(count)
{
	return COUNT_FORMAT.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun)
{
	return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
function formatBytes(bytes)
{
	const units = ["B", "KiB", "MiB", "GiB"];
	let unit = 0;
	for (; bytes >= 1024 && unit + 1 < units.length; unit++)
		bytes /= 1024;
	return `${Number.isInteger(bytes) ? bytes : bytes.toFixed(1)} ${units[unit]}`;
}

/**
 * Only all is 100%, and only none is 0%.
 * @param {number} share
 */
function formatPercent(share)
{
	const shown = share > 0 && share < 1 ? Math.min(Math.max(share, 0.001), 0.999) : share;
	return `${(100 * shown).toFixed(1)}%`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function shareOf(part, whole)
{
	return whole ? part / whole : 0;
}

/**
 * Rounded down to a tenth of a percent, as `coverage` prints it.
 * @param {number} covered
 * @param {number} whole
 */
function coveredShare(covered, whole)
{
	return Math.floor(shareOf(1000 * covered, whole)) / 1000;
}

/** @param {string} path */
function fileName(path)
{
	return path.replace(/\/+$/, "").replace(/^.*\//s, "") || path;
}
