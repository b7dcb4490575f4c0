// Whether each binary follows its order file.

/**
 * What `check --format json` writes.
 * @typedef {object} CheckResult
 * @property {boolean} passed
 * @property {boolean} proven
 * @property {number} names
 * @property {number} listed
 * @property {number} placed
 * @property {number} misplaced
 * @property {number} missing
 * @property {number} immovable
 * @property {number} [old_bytes]
 * @property {number} [missing_bytes]
 * @property {Problem[]} problems
 * @property {{listed: number, placed: number, problems: Problem[]}} [data]
 * @property {{listed: number, problems: Problem[]}} [blocks]
 */

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {string | null} binary
 * @property {string} order
 * @property {string | null} error
 * @property {string | null} [to_prove]
 * @property {CheckResult} [result] there is none if the binary is missing or cannot be read
 */

/** @param {Check} check */
function checkTone({result})
{
	return result && !result.proven ? "doubt" : result?.passed ? "good" : "bad";
}

/**
 * @param {CheckResult[]} results
 * @param {"listed" | "placed" | "misplaced" | "missing" | "immovable"} key
 */
function checkTotal(results, key)
{
	return sum(results, result => result[key]);
}

/** @param {CheckResult[]} results */
function functionCounts(results)
{
	const rest = /** @type {const} */ (["misplaced", "missing", "immovable"])
			     .filter(key => checkTotal(results, key))
			     .map(key => `${formatCount(checkTotal(results, key))} ${key}`);
	return `${formatCount(checkTotal(results, "placed"))} of ` +
		`${counted(checkTotal(results, "listed"), "listed function")} are in place` +
		(rest.length ? `, with ${listOf(rest)}.` : ".");
}

/** @param {CheckResult[]} results */
function dataAndBlockCounts(results)
{
	const data = results.flatMap(result => result.data ?? []);
	const blocks = results.flatMap(result => result.blocks ?? []);
	const split = sum(blocks, ({listed, problems}) => listed - problems.length);
	return [
		data.length &&
			`${formatCount(sum(data, ({placed}) => placed))} of ` +
				`${
					counted(sum(data, ({listed}) => listed),
						"data object")} are in place.`,
		blocks.length &&
			`${formatCount(split)} of ` +
				`${
					counted(sum(blocks, ({listed}) => listed),
						"function")} are split as the block list says.`,
	].filter(Boolean)
		.join(" ");
}

/**
 * @param {Check[] | null} checks
 * @param {boolean} isPredicted whether the layout is a prediction for these orders
 * @returns {Finding}
 */
function checkFinding(checks, isPredicted)
{
	if (!checks)
		return {
			tone: "plain",
			verdict: "No order was checked.",
			detail: "Give `--order`, or `--order-dir` for a whole build.",
		};
	const [failed, unproven] =
		["bad", "doubt"].map(tone => checks.filter(check => checkTone(check) === tone));
	/** @param {Check[]} some */
	const where = some => checks.length > 1 ? ` for ${listOf(some.map(({name}) => name))}` : "";
	const results = checks.flatMap(check => check.result ?? []);
	const counts = `${functionCounts(results)} ${dataAndBlockCounts(results)}`.trim();
	if (failed.length)
		return {
			tone: "bad",
			verdict: `The order check failed${where(failed)}.`,
			detail: counts +
				(isPredicted && checkTotal(results, "misplaced")
						? " That is to be expected before a link with the order."
						: ""),
		};
	if (unproven.length)
		return {
			tone: "doubt",
			verdict: `The order check is unproven${where(unproven)}.`,
			detail: `${counts} Only a guess says that the others cannot move.`,
		};
	const scope = checks.length > 1 ? ` for all ${formatCount(checks.length)} modules` : "";
	return {tone: "good", verdict: `The order check passed${scope}.`, detail: counts};
}

/** @param {CheckResult} result */
function checkFigures({listed, placed, misplaced, missing, immovable})
{
	return figures([
		{
			label: "In place",
			value: formatCount(placed),
			note: `of ${counted(listed, "listed function")}`
		},
		{
			label: "Misplaced",
			value: formatCount(misplaced),
			note: "elsewhere in the binary"
		},
		{label: "Missing", value: formatCount(missing), note: "not in the binary"},
		{
			label: "Immovable",
			value: formatCount(immovable),
			note: "no order file moves them"
		},
	]);
}

/**
 * @param {Check} check
 * @returns {Content[]}
 */
function checkDetails({error, to_prove, result})
{
	if (!result)
		return [notice(error)];
	const groups = [
		...problemGroups(result.problems, "Order file", ""),
		...problemGroups(result.data?.problems ?? [], "Order file", "in the data"),
		...problemGroups(
			result.blocks?.problems ?? [], "Block list", "not split as listed"),
	];
	const {names, listed, old_bytes, missing_bytes} = result;
	return [
		notice(error ||
			(to_prove &&
				"This is unproven: it rests on a guess at which code " +
					`cannot move. To prove it, ${to_prove}.`)),
		checkFigures(result),
		names !== listed &&
			element("p", "quiet",
				`The order file has ${counted(names, "name")}, which stand for `,
				`${
					counted(listed,
						"function")}: a function can have several names, `,
				"and static functions can share one."),
		Boolean(old_bytes) &&
			element("p", "quiet",
				`Of the ${
					formatCount(old_bytes ??
						0)} bytes that the order listed in the old binary, `,
				`${formatCount(missing_bytes ?? 0)} are missing.`),
		(result.data || result.blocks) && element("p", "", dataAndBlockCounts([result])),
		groups.length > 0 && element("div", "stack", ...groups),
	];
}

/** @param {Check} check */
function checkVerdict(check)
{
	const tone = checkTone(check);
	const failure = check.result ? "does not follow" : "could not be checked against";
	const verb = {good: "follows", doubt: "is not proven to follow", bad: failure}[tone];
	return element("strong", tone,
		`${TONE_MARKS[tone]} ${check.name} ${verb} ${fileName(check.order)}`);
}

/** @param {Check[]} checks */
function addChecks(checks)
{
	if (checks.length === 1) {
		const section = addSection("check", "Order check", checkVerdict(checks[0]));
		return section.append(
			element("div", "stack wide-gaps", ...checkDetails(checks[0])));
	}
	const boxes =
		["bad", "doubt", "good"]
			.flatMap(tone => checks.filter(check => checkTone(check) === tone))
			.map((check, index) => disclosure(
				     [
					     checkVerdict(check),
					     check.result !== undefined &&
						     element("span", "quiet",
							     ` · ${
								     formatCount(
									     check.result
										     .placed)} of `,
							     `${
								     formatCount(
									     check.result
										     .listed)} in place`)
				     ],
				     () => checkDetails(check),
				     index === 0 && checkTone(check) !== "good"));
	addSection("check", "Order check").append(element("div", "stack", ...boxes));
}
