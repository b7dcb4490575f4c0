// The order file against that of the last release.

/**
 * What `diff --format json` writes, and two more members.
 * @typedef {object} DiffData
 * @property {string} module
 * @property {[string, string][]} shown_names by the name in the order file, where they differ
 * @property {{path: string, names: number}} old
 * @property {{path: string, names: number}} new
 * @property {number} churn_percent
 * @property {number} distance
 * @property {string[]} added
 * @property {string[]} removed
 * @property {{name: string, old_name: string}[]} renamed
 * @property {{name: string, position: number, old_position: number}[]} moved
 * @property {{name: string, size: number, old_size: number}[]} [resized]
 * @property {{new: number, old_patched: number | null}} [pages] only for a module in the layout
 * @property {{added: string[], removed: string[]}} [data]
 */

/** @param {DiffData} diff */
function diffFigures(diff)
{
	const {pages} = diff;
	const ofNames = [
		{
			label: "Names",
			value: formatCount(diff.new.names),
			note: `was ${formatCount(diff.old.names)}`
		},
		{
			label: "Churn",
			value: formatPercent(diff.churn_percent / 100),
			note: "of the names came or went"
		},
		{
			label: "Distance",
			value: formatPercent(diff.distance),
			note: "0% is the same order, 50% its reverse"
		},
	];
	if (!pages)
		return figures(ofNames);
	return figures([
		...ofNames,
		{
			label: "With the old order",
			value: pages.old_patched === null ? "Not known"
							  : counted(pages.old_patched, "page"),
			note: pages.old_patched === null
				? "this build is ordered; give the unordered one as --before"
				: `${formatCount(pages.new)} with the new, for what that lists`
		},
	]);
}

/**
 * @param {DiffData} diff
 * @returns {Content[]}
 */
function orderChanges(diff)
{
	const shownNames = new Map(diff.shown_names);
	/** @param {string} name */
	const shown = name => shownNames.get(name) ?? name;
	/** @param {{name: string, old_name?: string}} row */
	const searched = ({name, old_name}) => ({
		name: shown(name),
		otherNames: [name, old_name ?? name],
		rest: shown(old_name ?? ""),
	});
	/**
	 * @template {{name: string}} Row
	 * @param {Row[]} rows
	 * @param {string} what
	 * @param {...Column<Row>} columns
	 */
	function group(rows, what, ...columns)
	{
		return rows.length > 0 &&
			disclosure(
				[element("strong", "", counted(rows.length, "name")), ` ${what}`],
				() => [functionTable(rows, searched, columns)], rows.length <= 5);
	}
	return [
		diffFigures(diff), group(diff.added.map(name => ({name})), "added"),
		group(diff.removed.map(name => ({name})), "removed"),
		group(diff.renamed, "renamed", {
			title: "Was",
			classes: "half",
			cell: row => longName(shown(row.old_name))
		}),
		group(diff.moved, "moved", numberColumn("From", row => row.old_position),
			numberColumn("To", row => row.position)),
		group(diff.resized ?? [], "changed in size",
			numberColumn("Bytes then", row => row.old_size),
			numberColumn("Bytes now", row => row.size)),
		group((diff.data?.added ?? []).map(name => ({name})), "of data added"),
		group((diff.data?.removed ?? []).map(name => ({name})), "of data removed")
	];
}

/** @param {DiffData[]} diffs */
function changesOfOrders(diffs)
{
	if (diffs.length === 1) {
		const [now, then] = [diffs[0].new, diffs[0].old].map(({path}) => fileName(path));
		const both = now === then || !diffs[0].old.names ? now : `${now} against ${then}`;
		const title = diffs[0].new.names ? both : then;
		return element("div", "stack", element("h3", "", title), ...orderChanges(diffs[0]));
	}
	return element("div", "stack", element("h3", "", "Order files"),
		...diffs.sort((a, b) => b.churn_percent - a.churn_percent)
			.map(diff => disclosure(
				     [
					     element("strong", "", diff.module),
					     `: ${
						     formatPercent(diff.churn_percent /
							     100)} of the names came or went`
				     ],
				     () => orderChanges(diff), false)));
}
