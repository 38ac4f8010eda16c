import { DETAIL_MARKS, FAILURE_PREFIX } from './store.ts';

// ioredis sends a command again when its reply was lost, so each script is safe to run twice.
// A Lua error keeps the writes before it, and a full Redis refuses only a script's first write: check first, write last.

const LOST_WORKER_KEPT_MS = 300_000;

/** Redis is the only clock, since workers' clocks differ. */
const NOW = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/** For the few bytes by which a full Redis can still be watched and cleared out. */
const EVEN_IF_FULL = '#!lua flags=allow-oom';

const PUT_RESULT = `
local function isFailure(text) return string.sub(text, 1, ${FAILURE_PREFIX.length}) == '${FAILURE_PREFIX}' end
local function holdsUpToSeconds(text)
  if not isFailure(text) then return math.huge end
  return tonumber(string.match(text, '"timeoutSeconds":([%d.]+)}$') or ${Number.MAX_SAFE_INTEGER})
end
local function supersedes(text, stored)
  if isFailure(stored) then return holdsUpToSeconds(text) > holdsUpToSeconds(stored) end
  for _, mark in ipairs({${DETAIL_MARKS.map((mark) => `'${mark}'`)}}) do
    if string.find(text, mark, 1, true) and not string.find(stored, mark, 1, true) then return true end
  end
  return false
end
local function putResult(group, field, text)
  local stored = redis.call('HGET', group, field)
  if not stored or supersedes(text, stored) then redis.call('HSET', group, field, text) end
end`;

const ATTEMPT = `
local run, tasks, done, leases, holders, losses = unpack(KEYS, 1, 6)
local plan, task, token, leaseMs = unpack(ARGV, 1, 4)
${NOW}
local current = redis.call('HMGET', run, 'state', 'planId')
local isAwaited = current[1] == 'active' and current[2] == plan
  and redis.call('HEXISTS', tasks, task) == 1 and redis.call('GETBIT', done, task) == 0
local holder = redis.call('HGET', holders, task)
local function takeLease()
  redis.call('HSET', holders, task, token)
  redis.call('ZADD', leases, now + leaseMs, task)
end
local function dropLease()
  redis.call('HDEL', holders, task)
  redis.call('ZREM', leases, task)
end`;

export const SCRIPTS = {
  writeResults: `${PUT_RESULT}
    for i, group in ipairs(KEYS) do putResult(group, ARGV[2 * i - 1], ARGV[2 * i]) end`,

  /** The tasks expire unless they are started, so a full Redis may have evicted some. */
  startPlan: `
    local run, manifest, allRuns, activeRuns, tasks = unpack(KEYS)
    local id, name, manifestText, planId, planText, taskCount, replacing = unpack(ARGV)
    local current = redis.call('HGET', run, 'planId') or ''
    if current == planId then return 'started' end
    if current ~= replacing then return 'late' end
    if redis.call('HLEN', tasks) ~= tonumber(taskCount) then return 'evicted' end
    redis.call('SET', manifest, manifestText)
    redis.call('DEL', run)
    redis.call('HSET', run, 'name', name, 'state', 'active', 'planId', planId, 'plan', planText)
    redis.call('SADD', allRuns, id)
    redis.call('SADD', activeRuns, id)
    redis.call('PERSIST', tasks)
    return 'started'`,

  requestNextPlan: `
    local current = redis.call('HMGET', KEYS[1], 'state', 'planId')
    if current[1] ~= 'active' or current[2] ~= ARGV[1] then return 0 end
    redis.call('HSET', KEYS[1], 'next', ARGV[2])
    return 1`,

  /** The keys after the second are the plan's. */
  endPlan: `
    local run, activeRuns = unpack(KEYS, 1, 2)
    local id, planId, state, date = unpack(ARGV)
    local current = redis.call('HMGET', run, 'state', 'planId', 'next')
    if current[1] ~= 'active' or current[2] ~= planId then return end
    if state == 'done' and current[3] then return end
    redis.call('SREM', activeRuns, id)
    redis.call('HSET', run, 'state', state, 'endedAt', date)
    redis.call('UNLINK', unpack(KEYS, 3))`,

  liveLeases: `${NOW}
    return redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. now, '+inf')`,

  leaseTokens: `${NOW}
    local tokens = {}
    for _, task in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. now, '+inf')) do
      tokens[#tokens + 1] = redis.call('HGET', KEYS[2], task) or nil
    end
    return tokens`,

  /** The number of live leases, and of tasks that are stored; -1 once the plan has ended and they are gone. */
  planCounts: `${NOW}
    local run, tasks, leases = unpack(KEYS)
    local current = redis.call('HMGET', run, 'state', 'planId')
    local isActive = current[1] == 'active' and current[2] == ARGV[1]
    return {redis.call('ZCOUNT', leases, '(' .. now, '+inf'), isActive and redis.call('HLEN', tasks) or -1}`,

  putLaunchers: `${EVEN_IF_FULL}
    redis.call('DEL', KEYS[1])
    if #ARGV > 0 then redis.call('HSET', KEYS[1], unpack(ARGV)) end`,

  /** Takes or renews the lock, or names who has it. It has no TTL, with which it could be evicted. */
  lock: `${EVEN_IF_FULL}${NOW}
    local token, user, ms, mode = unpack(ARGV)
    local held = redis.call('HMGET', KEYS[1], 'token', 'user', 'expires')
    if held[1] ~= token then
      if mode == 'renew' or (held[1] and tonumber(held[3]) > now) then return held[2] or '' end
    end
    redis.call('HSET', KEYS[1], 'token', token, 'user', user, 'expires', now + ms)`,

  unlock: `
    if redis.call('HGET', KEYS[1], 'token') == ARGV[1] then redis.call('DEL', KEYS[1]) end`,

  claim: `${ATTEMPT}
    if not isAwaited then return {'void'} end
    if holder and holder ~= token then
      if tonumber(redis.call('ZSCORE', leases, task)) > now then return {'held'} end
      redis.call('HINCRBY', losses, task, 1)
    end
    takeLease()
    return {'claimed', redis.call('HGET', tasks, task), redis.call('HGET', losses, task) or '0'}`,

  /** A lease that a rollback erased is taken again. */
  renew: `${ATTEMPT}
    if not isAwaited then return 0 end
    if not holder or holder == token then takeLease() end
    return 1`,

  release: `${ATTEMPT}
    if holder ~= token then return 0 end
    dropLease()
    return 1`,

  /** The keys after the sixth are the results' groups. Their fields and records follow the totals, and then come new tasks. */
  commit: `${ATTEMPT}${PUT_RESULT}
    local totals = cjson.decode(ARGV[5])
    local results = #KEYS - 6
    local isHolder = isAwaited and holder == token
    for i = 1, results do
      local field, text = ARGV[4 + 2 * i], ARGV[5 + 2 * i]
      if isHolder or not isFailure(text) then putResult(KEYS[6 + i], field, text) end
    end
    if not isAwaited then return 1 end
    if not isHolder and totals.failures > 0 then return 0 end
    redis.call('SETBIT', done, task, 1)
    dropLease()
    for name, amount in pairs(totals) do redis.call('HINCRBYFLOAT', run, name, string.format('%.9f', amount)) end
    for i = 6 + 2 * results, #ARGV do
      redis.call('HSET', tasks, redis.call('HLEN', tasks), ARGV[i])
      redis.call('HINCRBY', run, 'addedTasks', 1)
    end
    return 1`,

  announceWorker: `${EVEN_IF_FULL}${NOW}
    local workers, expiry = unpack(KEYS)
    local id, status, freshMs = unpack(ARGV)
    redis.call('HSET', workers, id, status)
    redis.call('ZADD', expiry, now + freshMs, id)
    for _, stale in ipairs(redis.call('ZRANGEBYSCORE', expiry, '-inf', now - ${LOST_WORKER_KEPT_MS}, 'LIMIT', 0, 100)) do
      redis.call('HDEL', workers, stale)
      redis.call('ZREM', expiry, stale)
    end`,

  workers: `${NOW}
    local range = ARGV[1] == 'lost' and {now - ${LOST_WORKER_KEPT_MS}, now} or {'(' .. now, '+inf'}
    local statuses = {}
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], unpack(range))) do
      statuses[#statuses + 1] = redis.call('HGET', KEYS[1], id) or nil
    end
    return statuses`,
};
