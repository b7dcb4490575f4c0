// Real starts of the two builds, as `measure` timed them.

/** @typedef {{median: number, low: number, high: number}} Spread */

/**
 * @typedef {object} MeasuredFigure
 * @property {string} start "cold" or "warm"
 * @property {string} metric its key in the JSON of `measure`
 * @property {string} change
 * @property {Spread} before
 * @property {Spread} after
 */

/**
 * @typedef {object} MeasurementData
 * @property {string} before
 * @property {string} after
 * @property {boolean} is_of_other_build
 * @property {number} runs
 * @property {string} result
 * @property {MeasuredFigure[]} figures
 * @property {string[]} advice
 */

/** In the order in which a reader cares about them. */
const METRIC_NAMES = new Map([
	["ready_seconds", "Time until ready"],
	["wall_seconds", "Wall time"],
	["workload_seconds", "Workload time"],
	["proportional_bytes", "Memory of all processes"],
	["proportional_code_bytes", "Code in that memory"],
	["bytes_read", "Read from disk"],
	["resident_bytes", "Peak resident memory"],
	["major_faults", "Major page faults"],
	["cpu_seconds", "CPU time"],
]);

/** @param {MeasuredFigure} figure */
function metricName({metric})
{
	return METRIC_NAMES.get(metric) ?? metric;
}

/**
 * @param {MeasuredFigure} figure
 * @param {number} value
 */
function formatMetric({metric}, value)
{
	if (metric.endsWith("_seconds"))
		return formatDuration(value * 1e9);
	return metric.includes("bytes") ? formatBytes(value) : formatMean(value);
}

/** @param {MeasurementData} measurement */
function rankedFigures({figures})
{
	const keys = [...METRIC_NAMES.keys()];
	return figures.slice().sort((a, b) => keys.indexOf(a.metric) - keys.indexOf(b.metric));
}

/**
 * @param {MeasurementData} measurement
 * @returns {Finding}
 */
function measurementFinding(measurement)
{
	const [worse, better] = ["worse", "better"].map(
		change => rankedFigures(measurement).filter(figure => figure.change === change));
	if (measurement.is_of_other_build)
		return {
			tone: "doubt",
			verdict: "The measurement is of another build.",
			detail: `It compares ${measurement.before} with ${measurement.after}.`,
		};
	const changes = [...worse, ...better].slice(0, 2).map(
		figure => `${metricName(figure)}, ${figure.start} start: ` +
			`${formatMetric(figure, figure.before.median)} to ` +
			`${formatMetric(figure, figure.after.median)}.`);
	return {
		tone: worse.length	? "bad"
			: better.length ? "good"
					: "plain",
		verdict: `Real starts show ${
			measurement.result.replace(/^too few/, "nothing: too few")}.`,
		detail: changes.join(" "),
	};
}

/** @param {MeasuredFigure} figure */
function measuredChange({change, before, after})
{
	if (change !== "better" && change !== "worse")
		return element("span", "quiet", change === "same" ? "same" : "too few runs");
	return element("strong", change === "better" ? "good" : "bad",
		before.median ? formatChange(before.median, after.median) : change);
}

/**
 * @param {MeasuredFigure} figure
 * @param {Spread} spread
 */
function spreadCell(figure, {median, low, high})
{
	const [middle, from, to] = [median, low, high].map(value => formatMetric(figure, value));
	const unit = to.replace(/^\S+/, "");
	const range = `${from.endsWith(unit) ? from.split(" ")[0] : from}–${to}`;
	return element("div", "", middle, from !== to && element("div", "quiet small", range));
}

/** @param {MeasurementData} measurement */
function addMeasurement(measurement)
{
	const tables = [["cold", "Cold start"], ["warm", "Warm start"]].map(([start, title]) => {
		const rows = rankedFigures(measurement).filter(figure => figure.start === start);
		/** @type {Column<MeasuredFigure>[]} */
		const columns = [
			{title, classes: "wide", cell: metricName},
			{
				title: "Before",
				classes: "number",
				cell: row => spreadCell(row, row.before)
			},
			{
				title: "After",
				classes: "number",
				cell: row => spreadCell(row, row.after)
			},
			{title: "Change", classes: "number", cell: measuredChange},
		];
		return rows.length > 0 && new Table(columns, rows).element;
	});
	addSection("measurement", "Measurement")
		.append(element("p", "quiet", code(measurement.before), " against ",
				code(measurement.after),
				`. Each figure is the median of ${
					counted(measurement.runs, "start")}, `,
				"with the range of the middle half below it. A cold start reads the build ",
				"from the disk, and a warm one finds it in memory."),
			element("div", "columns tables", ...tables),
			...measurement.advice.map(advice => element("p", "", ...prose(advice))));
}
