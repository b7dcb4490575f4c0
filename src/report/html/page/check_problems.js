// What a check has found, grouped by reason.

/**
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} [demangled]
 * @property {number} line
 * @property {string} [state] none for a function of a block list
 * @property {string} [kind] this, the reason and the advice are not given for data
 * @property {string} [reason]
 * @property {string} [advice]
 * @property {string} [address]
 * @property {string} [object]
 */

/**
 * @param {Problem[]} problems of one kind
 * @param {string} list the file that has their lines
 * @param {string} what they are, if they are not the order's functions
 */
function problemGroup(problems, list, what)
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
	columns.push(numberColumn(`${list} line`, problem => problem.line, String));
	/** @param {Problem} problem */
	const searched = problem =>
		searchedFunction(problem, `${problem.object ?? ""} ${problem.address ?? ""}`);
	const heading = [formatCount(problems.length), state, what].filter(Boolean).join(" ");
	return disclosure([element("strong", "", heading), ...prose(reason ? `: ${reason}` : "")],
		() => [advice && element("p", "quiet", "→ ", ...prose(advice)),
			functionTable(problems, searched, columns, "Name")],
		problems.length <= 5 && state !== "immovable");
}

/**
 * @param {Problem[]} problems
 * @param {string} list
 * @param {string} what
 */
function problemGroups(problems, list, what)
{
	/** @type {Map<string | undefined, Problem[]>} */
	const kinds = new Map(problems.map(problem => [problem.kind ?? problem.state, []]));
	for (const problem of problems)
		kinds.get(problem.kind ?? problem.state)?.push(problem);
	return [...kinds.values()]
		.sort((a, b) => b.length - a.length)
		.map(group => problemGroup(group, list, what));
}
