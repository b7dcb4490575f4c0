// Whether the binary follows the order file, and the problems by reason.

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
 * @typedef {object} CheckData
 * @property {boolean} passed
 * @property {boolean} proven
 * @property {number} listed
 * @property {number} placed
 * @property {number} misplaced
 * @property {number} missing
 * @property {number} immovable
 * @property {number} [old_bytes]
 * @property {number} [missing_bytes]
 * @property {Problem[]} problems
 */

/** @param {Problem[]} problems of one kind */
function problemGroup(problems)
{
	const {state, reason, advice} = problems[0];
	/** @type {Column<Problem>[]} */
	const columns = [nameColumn("Function", shownName)];
	if (problems.some(problem => problem.object))
		columns.push({
			title: "Object",
			classes: "half",
			cell: problem => code(problem.object ?? "")
		});
	if (problems.some(problem => problem.address))
		columns.push({
			title: "Address",
			classes: "number",
			cell: problem => code(problem.address ?? "")
		});
	columns.push(numberColumn("Line", problem => problem.line, String));
	return disclosure(
		[element("strong", "", `${formatCount(problems.length)} ${state}`), `: ${reason}`],
		() => [element("p", "quiet", `→ ${advice}`),
			searchableTable(columns, problems, shownName)],
		problems.length <= 5 && state !== "immovable");
}

/**
 * @param {CheckData} check
 * @param {About} about
 * @param {boolean} isPredicted whether the layout above is a prediction for this order
 */
function addCheck(check, about, isPredicted)
{
	const names = [fileName(about.binary), fileName(about.order ?? "")];
	const verdict = check.passed
		? element("strong", "good",
			  `✓ ${names.join(check.proven ? " follows " : " seems to follow ")}`)
		: element("strong", "bad", `✗ ${names.join(" does not follow ")}`);
	/** @type {Map<string, Problem[]>} */
	const kinds = new Map(check.problems.map(problem => [problem.kind, []]));
	for (const problem of check.problems)
		kinds.get(problem.kind)?.push(problem);

	const section = addSection("check", "Order check", verdict);
	if (about.check_failure)
		section.append(element("p", "notice", about.check_failure));
	if (!check.proven)
		section.append(element("p", "notice",
			"This is unproven: it rests on a guess at which code cannot move. " +
				"To prove it, link with -Wl,-Map,FILE and add --map FILE."));
	if (check.old_bytes)
		section.append(element("p", "quiet",
			`Of the ${formatCount(check.old_bytes)} bytes that the order listed ` +
				`in the old binary, ${
					formatCount(check.missing_bytes ?? 0)} are missing.`));
	if (isPredicted && check.misplaced)
		section.append(element("p", "quiet",
			"Misplaced functions are to be expected " +
				"if the binary has not been linked with this order yet."));
	section.append(figures([
		{
			label: "In place",
			value: formatCount(check.placed),
			note: `of ${formatCount(check.listed)} listed`
		},
		{
			label: "Misplaced",
			value: formatCount(check.misplaced),
			note: "elsewhere in the binary"
		},
		{label: "Missing", value: formatCount(check.missing), note: "not in the binary"},
		{
			label: "Immovable",
			value: formatCount(check.immovable),
			note: "no order file moves them"
		},
	]));
	if (kinds.size)
		section.append(element("div", "stack",
			...[...kinds.values()]
				.sort((a, b) => b.length - a.length)
				.map(problemGroup)));
}
