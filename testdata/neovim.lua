-- Uses the language server with Neovim's default keys, and prints what it sees.

local function say(what, text)
  io.stdout:write(what, ": ", text, "\n")
end

local steps

-- Lets Neovim run, typed keys included, until look returns something.
local function await(what, look)
  for _ = 1, 3000 do
    local seen = look()
    if seen then
      return seen
    end
    vim.defer_fn(steps, 10)
    coroutine.yield()
  end
  error("never saw " .. what)
end

local function complete(keys)
  vim.api.nvim_input(keys .. "<C-x><C-o>")
  await("the menu", function() return vim.fn.pumvisible() == 1 end)
  vim.api.nvim_input("<C-y><Esc>")
  await("normal mode", function() return vim.fn.mode() == "n" end)
  say("completed", vim.api.nvim_get_current_line())
end

local function use()
  local query = vim.api.nvim_get_current_buf()
  local problem = await("a diagnostic", function() return vim.diagnostic.get(query)[1] end)
  say("diagnostic", vim.fn.getline(1):sub(problem.col + 1, problem.end_col) .. ": " .. problem.message)

  vim.api.nvim_input("/orders<CR>K")
  local hover = await("a hover", function() return vim.b[query].lsp_floating_preview end)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(hover), 0, -1, true)
  say("hover", table.concat(lines, "\n"):match("One row[^\n]*"))

  complete("oselect o.t from orders o;<Esc>0f.la")
  complete("oselect * from orders o join cu;<Esc>i")

  vim.api.nvim_input("0/orders<CR><C-]>")
  await("the DDL", function() return vim.api.nvim_get_current_buf() ~= query end)
  say("definition", vim.api.nvim_get_current_line())
end

vim.o.hidden = true
vim.o.completeopt = "menuone"
steps = coroutine.wrap(function()
  local ok, failure = pcall(use)
  if not ok then
    io.stderr:write(failure, "\n")
  end
  vim.cmd(ok and "quitall!" or "cquit!")
end)
steps()
