import { runProgram } from './page.js';

runProgram();
