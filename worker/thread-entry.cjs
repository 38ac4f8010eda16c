// Piscina would require() the thread's module, and Node 20 aborts the whole process if a thread is stopped in the middle of that.
const loading = import('./thread.js');

/** @param {import('./pool/job.ts').Job} job */
exports.runJob = async (job) => (await loading).default(job);

/** @param {import('./evaluation/member-job.ts').MemberJob} job */
exports.runMember = async (job) => (await loading).runMember(job);
