// Whether each binary follows its order file, and the problems by reason.

/**
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} [demangled]
 * @property {number} line
 * @property {string} state
 * @property {string} kind
 * @property {string} reason
 * @property {string} advice
 * @property {string} [address]
 * @property {string} [object]
 */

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
 * @param {Check[]} checks
 * @param {"listed" | "placed" | "misplaced" | "missing" | "immovable"} key
 */
function checkTotal(checks, key)
{
	return sum(checks, check => check.result?.[key] ?? 0);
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
	const rest = /** @type {const} */ (["misplaced", "missing", "immovable"])
			     .filter(key => checkTotal(checks, key))
			     .map(key => `, ${formatCount(checkTotal(checks, key))} ${key}`);
	const counts = `Of ${counted(checkTotal(checks, "listed"), "listed function")}: ` +
		`${formatCount(checkTotal(checks, "placed"))} in place${rest.join("")}.`;
	if (failed.length)
		return {
			tone: "bad",
			verdict: `The order check failed${where(failed)}.`,
			detail: counts +
				(isPredicted && checkTotal(checks, "misplaced")
						? " That is to be expected before a link with the order."
						: ""),
		};
	if (unproven.length)
		return {
			tone: "doubt",
			verdict: `The order check is unproven${where(unproven)}.`,
			detail: `${counts} That they are rightly so rests on a guess.`,
		};
	const scope = checks.length > 1 ? ` for all ${formatCount(checks.length)} modules` : "";
	return {tone: "good", verdict: `The order check passed${scope}.`, detail: counts};
}

/** @param {Problem[]} problems of one kind */
function problemGroup(problems)
{
	const {state, reason, advice} = problems[0];
	/** @type {Column<Problem>[]} */
	const columns = [];
	if (problems.some(problem => problem.object))
		columns.push({
			title: "Object",
			classes: "half",
			cell: problem => longName(problem.object ?? "")
		});
	if (problems.some(problem => problem.address))
		columns.push({
			title: "Address",
			classes: "number",
			cell: problem => code(problem.address ?? "")
		});
	columns.push(numberColumn("Order file line", problem => problem.line, String));
	/** @param {Problem} problem */
	const searched = problem =>
		searchedFunction(problem, `${problem.object ?? ""} ${problem.address ?? ""}`);
	return disclosure(
		[
			element("strong", "", `${formatCount(problems.length)} ${state}`), ": ",
			...prose(reason)
		],
		() => [element("p", "quiet", "→ ", ...prose(advice)),
			functionTable(problems, searched, columns)],
		problems.length <= 5 && state !== "immovable");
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
	/** @type {Map<string, Problem[]>} */
	const kinds = new Map(result.problems.map(problem => [problem.kind, []]));
	for (const problem of result.problems)
		kinds.get(problem.kind)?.push(problem);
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
		kinds.size > 0 &&
			element("div", "stack",
				...[...kinds.values()]
					.sort((a, b) => b.length - a.length)
					.map(problemGroup)),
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
