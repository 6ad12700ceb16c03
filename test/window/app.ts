import { _electron, expect } from '@playwright/test'
import { electronRuntime, sandboxArguments } from '../../scripts/electron-runtime.ts'

/** The real app on a workspace, with the system's file dialogs answered by the test. */
export async function launch(workspace, size = [1280, 720], executablePath = electronRuntime(), more = []) {
  const app = await _electron.launch({
    executablePath,
    args: ['.', ...sandboxArguments, `--workspace=${workspace}`, ...more]
  })
  const page = await app.firstWindow()
  if (size)
    await app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size), size)
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))

  const button = (name) => page.getByRole('button', { name, exact: true })
  return {
    app,
    page,
    button,
    open: (screen) => page.getByRole('navigation').getByRole('button', { name: screen }).click(),
    tab: (name) => page.getByRole('tab', { name }).click(),
    async select(label, option, typed = '') {
      await page.locator(`.n-select[aria-label="${label}"]`).last().click()
      await page.keyboard.type(typed)
      await page.locator('.n-base-select-option:visible', { hasText: option }).first().click()
      await expect(page.locator('.n-base-select-option:visible')).toHaveCount(0)
    },
    rows: (table) => page.locator(`.n-data-table[aria-label="${table}"] tbody tr`),
    /** The texts of table cells that are shortened, or out of sight to the right. */
    cutOff: () =>
      page
        .locator('.n-data-table:visible')
        .evaluateAll((tables) =>
          tables.flatMap((table) =>
            [...table.querySelectorAll('td .clipped')]
              .filter(
                (cell) =>
                  cell.scrollWidth > cell.clientWidth ||
                  cell.getBoundingClientRect().right > table.getBoundingClientRect().right
              )
              .map((cell) => cell.textContent)
          )
        ),
    willChoose: (filePaths) =>
      app.evaluate(({ dialog }, filePaths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths })
      }, filePaths),
    /** As the system delivers files that are dragged onto the window. */
    async drop(files) {
      const session = await page.context().newCDPSession(page)
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', {
          type,
          x: 600,
          y: 400,
          data: { items: [], files, dragOperationsMask: 1 }
        })
    },
    willSave: (filePath) =>
      app.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath })
      }, filePath),
    async close() {
      await app.close()
      expect(errors).toEqual([])
    }
  }
}
