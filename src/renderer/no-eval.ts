import { config } from 'zod'

// zod would try `eval` as the first schema is made, which the page's security policy forbids and reports.
config({ jitless: true })
